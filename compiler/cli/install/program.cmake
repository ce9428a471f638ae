# What is installed with the program: its manual page, completions, manual and examples.
include(GNUInstallDirs)
set(printed ${PROJECT_BINARY_DIR}/generated/printed)
file(MAKE_DIRECTORY ${printed})
# All that `cmake --install` needs, without the tests.
add_custom_target(pfl_installables ALL)
add_dependencies(pfl_installables pfl pfl_embed)

# Installs in `folder` a file with what the program prints for the further arguments.
function(pfl_install_printed name folder)
  add_custom_command(OUTPUT ${printed}/${name}
                     COMMAND pfl ${ARGN} > ${name}.part
                     COMMAND ${CMAKE_COMMAND} -E rename ${name}.part ${name}
                     DEPENDS pfl WORKING_DIRECTORY ${printed})
  target_sources(pfl_installables PRIVATE ${printed}/${name})
  install(FILES ${printed}/${name} DESTINATION ${folder} COMPONENT program)
endfunction()

set(share ${CMAKE_INSTALL_DATAROOTDIR})
pfl_install_printed(pfl.1 ${CMAKE_INSTALL_MANDIR}/man1 doc --man)
pfl_install_printed(pfl ${share}/bash-completion/completions completion bash)
pfl_install_printed(pfl.fish ${share}/fish/vendor_completions.d completion fish)
pfl_install_printed(_pfl ${share}/zsh/site-functions completion zsh)
# Debian's zsh reads the folder above under /usr/local, but only this one under /usr.
install(FILES ${printed}/_pfl DESTINATION ${share}/zsh/vendor-completions COMPONENT program)

# As they lie in the sources, so that their links hold.
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC COMPONENT program)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC COMPONENT program
        PATTERN __pycache__ EXCLUDE)
