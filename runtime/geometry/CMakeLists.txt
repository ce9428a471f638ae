find_library(PFL_GEOS_LIBRARY geos_c REQUIRED)
find_path(PFL_GEOS_INCLUDE geos_c.h REQUIRED)
# Embree is not linked: embree.cpp loads it on first use.
find_path(PFL_EMBREE_INCLUDE embree3/rtcore.h REQUIRED)
pfl_layer(geometry PUBLIC pfl_math PRIVATE ${PFL_GEOS_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(pfl_geometry SYSTEM PRIVATE ${PFL_GEOS_INCLUDE} ${PFL_EMBREE_INCLUDE})
if(PFL_SANITIZE MATCHES thread)
  set_source_files_properties(embree.cpp PROPERTIES COMPILE_DEFINITIONS PFL_FINDS_RACES)
endif()
