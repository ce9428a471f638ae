find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-19)
if(LLVM_VERSION VERSION_LESS 19)
  message(FATAL_ERROR "PFL needs LLVM 19 or later, but found ${LLVM_VERSION}. Set LLVM_DIR to the folder of its LLVMConfig.cmake.")
endif()
# The static components, as the shared library would triple the start-up time.
llvm_map_components_to_libnames(llvm_libraries orcjit passes nativecodegen)
pfl_layer(jit PUBLIC pfl_ir PRIVATE ${llvm_libraries})
target_include_directories(pfl_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})

# Cached code is good only for the generator and the layouts that made it, so a hash of their sources is in each key.
file(GLOB generator_sources *.cpp *.h ../ir/*.h ../ir/*.cpp ${PROJECT_SOURCE_DIR}/runtime/value/*.h
     ${PROJECT_SOURCE_DIR}/runtime/math/wrapping.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${generator_sources})
set(generator_hash "")
foreach(source IN LISTS generator_sources)
  file(SHA256 ${source} source_hash)
  string(SHA256 generator_hash "${generator_hash}${source_hash}")
endforeach()
set_source_files_properties(disk_cache.cpp PROPERTIES COMPILE_DEFINITIONS PFL_GENERATOR_HASH="${generator_hash}")
