find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(simdjson REQUIRED)
find_package(TinyGLTF REQUIRED)
find_library(PFL_GEOGRAPHIC_LIBRARY GeographicLib REQUIRED)
# PROJ is not linked: geo/reprojection.cpp loads it on first use, by the name of this version.
find_library(PFL_PROJ_LIBRARY proj REQUIRED)
file(REAL_PATH ${PFL_PROJ_LIBRARY} proj_file)
string(REGEX MATCH "libproj\\.so(\\.[0-9]+)?" proj_name ${proj_file})
set_source_files_properties(geo/reprojection.cpp PROPERTIES COMPILE_DEFINITIONS PFL_PROJ_LIBRARY="${proj_name}")
# The tests compress meshes with the same libraries.
pfl_layer(io PUBLIC pfl_terrain pfl_scene draco::draco meshoptimizer::meshoptimizer
             PRIVATE simdjson::simdjson TinyGLTF::TinyGLTF ${PFL_GEOGRAPHIC_LIBRARY} ${CMAKE_DL_LIBS})
set_source_files_properties(recipe_json.cpp PROPERTIES COMPILE_DEFINITIONS PFL_VERSION="${PROJECT_VERSION}")
