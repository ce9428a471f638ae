find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(simdjson REQUIRED)
find_package(TinyGLTF REQUIRED)
# The tests compress meshes with the same libraries.
pfl_layer(io PUBLIC pfl_terrain pfl_scene draco::draco meshoptimizer::meshoptimizer PRIVATE simdjson::simdjson TinyGLTF::TinyGLTF)
