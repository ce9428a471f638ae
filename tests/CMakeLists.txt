find_package(Catch2 2 REQUIRED)

add_library(pfl_test_main STATIC unit/main.cpp)
target_link_libraries(pfl_test_main PUBLIC Catch2::Catch2 pfl_options)
target_compile_options(pfl_test_main PUBLIC -O0)

# One program for each layer that has a folder in unit/, so that a layer is tested without those above it.
foreach(layer IN LISTS PFL_LAYERS)
  cmake_path(GET layer FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS unit/${name}/*.cpp)
  if(sources)
    add_executable(test_${name} ${sources})
    target_link_libraries(test_${name} PRIVATE pfl_${name} pfl_test_main)
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME unit/${name} COMMAND test_${name})
  endif()
endforeach()
