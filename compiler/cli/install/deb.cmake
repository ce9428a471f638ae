# `cpack` makes two packages for Debian 12: pfl, and libpfl-dev for hosts.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The PFL authors" CACHE STRING "The maintainer that the .deb files name")
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL program development)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME pfl)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "Makes and changes 3D scenes in glTF, OBJ and GeoJSON with filters, L-systems and\nshape grammars.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps does not see what is loaded on first use, or run. Filters and pictures need Embree. Each of the others
# serves one feature, which says what to install if it is missing.
file(REAL_PATH ${PFL_PROJ_LIBRARY} proj_file)
string(REGEX REPLACE ".*\\.so\\.([0-9]+).*" "libproj\\1" proj_package ${proj_file})
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS libembree3-3)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "libmicrohttpd12, ${proj_package}, graphviz")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "xdg-utils, bash-completion")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libpfl-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "The header, static libraries and CMake package for C++ programs that embed PFL.")
set(linked_packages llvm-${llvm_major}-dev libantlr4-runtime-dev libdeflate-dev libdraco-dev libfmt-dev
    libgeographiclib-dev libgeos-dev libglm-dev libmeshoptimizer-dev libsimdjson-dev libstb-dev libtinygltf-dev
    libwebp-dev libzstd-dev zlib1g-dev)
list(JOIN linked_packages ", " linked_packages)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "pfl (= ${PROJECT_VERSION}), ${linked_packages}")
include(CPack)
