antipode_add_tests(test_fixtures)
target_sources(kit_test PRIVATE abi_1/layout.c)
target_compile_definitions(kit_test PRIVATE
  BUILD_DIR="${PROJECT_BINARY_DIR}" CMAKE_PROGRAM="${CMAKE_COMMAND}" NM_PROGRAM="${CMAKE_NM}")

foreach(name faulty_sampler faulty_loss faulty_model faulty_format sealed_model)
  antipode_add_test_plugin(kit ${name} plugins/${name}.cpp)
  add_dependencies(kit_test ${name})
endforeach()

# Built as a stranger would: by another compiler if there is one, with the frozen header alone.
find_program(CLANG NAMES clang ${CMAKE_C_COMPILER})
set(stranger ${PROJECT_BINARY_DIR}/tests/test-plugins/kit/plain_c.so)
add_custom_command(OUTPUT ${stranger}
  COMMAND ${CLANG} -std=c99 -Wall -Wextra -Wpedantic -Werror -O1 -shared -fPIC -o ${stranger}
          ${CMAKE_CURRENT_SOURCE_DIR}/abi_1/plain_c.c
  DEPENDS abi_1/plain_c.c abi_1/abi.h faulty_sampler)
add_custom_target(plain_c DEPENDS ${stranger})
add_dependencies(kit_test plain_c antipode)
