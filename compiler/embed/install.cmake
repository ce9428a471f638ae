# Installs the program, the public header, and the CMake package with every static library that a host has to link.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(libraries "")
set(pending pfl_embed)
while(pending)
  list(POP_FRONT pending library)
  if(library MATCHES "^pfl_" AND NOT library IN_LIST libraries)
    list(APPEND libraries ${library})
    get_target_property(linked ${library} LINK_LIBRARIES)
    if(linked)
      list(APPEND pending ${linked})
    endif()
  endif()
endwhile()
foreach(library IN LISTS libraries)
  # The folders of the project's own headers mean nothing once it is installed.
  foreach(property INTERFACE_INCLUDE_DIRECTORIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
    get_target_property(folders ${library} ${property})
    if(folders)
      set_target_properties(${library} PROPERTIES ${property} "$<BUILD_INTERFACE:${folders}>")
    endif()
  endforeach()
  string(REPLACE "pfl_" "private_" name ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name})
endforeach()
set_target_properties(pfl PROPERTIES EXPORT_NAME program)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pfl)
install(TARGETS pfl pfl_api ${libraries} EXPORT pfl-targets RUNTIME COMPONENT program
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/pfl COMPONENT development)
install(DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/include/ TYPE INCLUDE COMPONENT development)
install(EXPORT pfl-targets NAMESPACE pfl:: DESTINATION ${package_folder} COMPONENT development)

configure_file(${CMAKE_CURRENT_LIST_DIR}/pfl-config.cmake.in generated/pfl-config.cmake @ONLY)
# A host that was written for one release works with every later one.
write_basic_package_version_file(generated/pfl-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/generated/pfl-config.cmake ${PROJECT_BINARY_DIR}/generated/pfl-config-version.cmake
        DESTINATION ${package_folder} COMPONENT development)
