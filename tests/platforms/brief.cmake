# For scripts/test-platforms --brief.
# Optimising the harness is half of a build; the core is still optimised.
function(invar2d_hurry)
  if(TARGET invar2d_harness)
    target_compile_options(invar2d_harness PRIVATE -O0)
  endif()
endfunction()
cmake_language(DEFER CALL invar2d_hurry)
