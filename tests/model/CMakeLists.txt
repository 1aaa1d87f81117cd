# The model's parts on their own. tests/python/model holds it against a GPU's record.
add_executable(model_test model_test.cpp)
target_link_libraries(model_test PRIVATE warpbook_sim_core GTest::gtest_main)
target_compile_options(model_test PRIVATE -O0)
add_test(NAME model COMMAND model_test)
set_tests_properties(model PROPERTIES LABELS self)
