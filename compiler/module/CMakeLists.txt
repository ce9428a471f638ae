find_package(ZLIB REQUIRED)
pfl_layer(module PUBLIC pfl_check pfl_io PRIVATE ZLIB::ZLIB)
