# Installs the licences of all that is built into the program. A shared library's comes with its own package.
set(licences ${CMAKE_INSTALL_DOCDIR}/licences)

# Installs the first of the further arguments that exists.
function(pfl_install_licence name)
  foreach(path IN LISTS ARGN)
    if(EXISTS ${path})
      file(REAL_PATH ${path} path)
      install(FILES ${path} DESTINATION ${licences} RENAME ${name}.txt COMPONENT program)
      return()
    endif()
  endforeach()
  message(WARNING "The licence of ${name} is not at ${path}. Add it to ${licences} before you pass the program on.")
endfunction()

set(debian /usr/share/doc)
pfl_install_licence(WordNet ${PROJECT_SOURCE_DIR}/stdlib/wordnet/LICENSE)
pfl_install_licence(Roboto ${debian}/fonts-roboto-unhinted/copyright)
pfl_install_licence(KaushanScript ${debian}/fonts-kaushanscript/copyright)
pfl_install_licence(ANTLR ${PFL_ANTLR_ROOT}/share/doc/libantlr4/LICENSE.txt ${debian}/libantlr4-runtime-dev/copyright)
pfl_install_licence(LLVM ${debian}/llvm-${llvm_major}-dev/copyright)
pfl_install_licence(jemalloc ${debian}/libjemalloc-dev/copyright)
# These have code in their headers. The page also holds the decoders of Draco and meshoptimizer.
foreach(library cli11 draco fmt glm meshoptimizer simdjson tinygltf)
  pfl_install_licence(${library} ${debian}/lib${library}-dev/copyright)
endforeach()
# Several of those refer to it.
pfl_install_licence(Apache-2.0 /usr/share/common-licenses/Apache-2.0)

set(page_licences ${PROJECT_BINARY_DIR}/generated/viewer-page.txt)
get_target_property(viewer_folder pfl_viewer BINARY_DIR)
add_custom_command(OUTPUT ${page_licences}
                   COMMAND ${CMAKE_COMMAND} -DPACKAGES=${viewer_folder}/web/node_modules -DOUTPUT=${page_licences}
                           -P ${CMAKE_CURRENT_LIST_DIR}/join_page_licences.cmake
                   DEPENDS pfl_viewer ${CMAKE_CURRENT_LIST_DIR}/join_page_licences.cmake)
target_sources(pfl_installables PRIVATE ${page_licences})
install(FILES ${page_licences} DESTINATION ${licences} COMPONENT program)
