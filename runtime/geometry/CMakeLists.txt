find_library(PFL_GEOS_LIBRARY geos_c REQUIRED)
find_path(PFL_GEOS_INCLUDE geos_c.h REQUIRED)
pfl_layer(geometry PUBLIC pfl_math PRIVATE ${PFL_GEOS_LIBRARY})
target_include_directories(pfl_geometry SYSTEM PRIVATE ${PFL_GEOS_INCLUDE})
