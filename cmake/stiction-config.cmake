include("${CMAKE_CURRENT_LIST_DIR}/stiction-targets.cmake")
