pfl_layer(embed PUBLIC pfl_program)

# What hosts link. It passes on none of the project's own flags and headers.
include(GNUInstallDirs)
add_library(pfl_api INTERFACE)
add_library(pfl::pfl ALIAS pfl_api)
set_target_properties(pfl_api PROPERTIES EXPORT_NAME pfl)
target_compile_features(pfl_api INTERFACE cxx_std_20)
target_include_directories(pfl_api INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(pfl_api INTERFACE $<LINK_ONLY:pfl_embed>)
if(PFL_SANITIZE)
  target_link_options(pfl_api INTERFACE -fsanitize=${PFL_SANITIZE})
endif()

# Its test builds the example against the installed package. This gives editors and clang-tidy its compile command.
add_executable(pfl_example_host EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/host/host.cpp)
target_link_libraries(pfl_example_host PRIVATE pfl::pfl)
