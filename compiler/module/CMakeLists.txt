find_package(ZLIB REQUIRED)
pfl_layer(module PUBLIC pfl_check pfl_io PRIVATE ZLIB::ZLIB)
set_source_files_properties(container.cpp PROPERTIES COMPILE_DEFINITIONS PFL_VERSION="${PROJECT_VERSION}")
