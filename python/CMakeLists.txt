# The extension module and the program, as they lie in the wheel.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(stiction_python NOMINSIZE NB_SUPPRESS_WARNINGS module.cpp)
set_target_properties(stiction_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(stiction_python PRIVATE stiction_library stiction_settings)
# Another module in the process may have its own CUDA runtime, or another stiction.
target_link_options(stiction_python PRIVATE "LINKER:--exclude-libs,ALL")
add_dependencies(stiction_python stiction)

install(TARGETS stiction_python LIBRARY DESTINATION stiction COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS stiction RUNTIME DESTINATION stiction/bin COMPONENT python EXCLUDE_FROM_ALL)
