pfl_layer(terrain PUBLIC pfl_scene pfl_image pfl_geometry)
# For the loops over rows that ask for vector code. Neither changes a result, and no OpenMP library is linked.
set_source_files_properties(drainage.cpp thermal_erosion.cpp PROPERTIES COMPILE_OPTIONS "-fopenmp-simd;-fno-trapping-math"
                            SKIP_PRECOMPILE_HEADERS ON)
