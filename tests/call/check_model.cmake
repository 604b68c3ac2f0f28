# Searches every state of a Promela model, in the current directory.
#
#   SPIN, COMPILER   the programs
#   MODEL            the file
#   OPTIONS          macros to define in it, with commas between
#   DEADLOCKS        true if the search must find a deadlock; otherwise it must find no fault, and
#                    reach every statement

string(REPLACE "," ";" macros "${OPTIONS}")
list(TRANSFORM macros PREPEND -D)
execute_process(COMMAND ${SPIN} ${macros} -a ${MODEL} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${COMPILER} -Og -w -DSAFETY pan.c -o pan COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ./pan -m1000000 -w22 OUTPUT_VARIABLE report)
message("${report}")

if(DEADLOCKS)
  if(NOT report MATCHES "pan:1: invalid end state")
    message(FATAL_ERROR "The search found no deadlock")
  endif()
elseif(NOT report MATCHES "errors: 0\n")
  message(FATAL_ERROR "The search found a fault. To replay it: spin ${macros} -p -k *.trail MODEL")
elseif(report MATCHES "depth too small|not completed|\\([1-9][0-9]* of [0-9]+ states\\)")
  message(FATAL_ERROR "The search left states or statements unvisited")
endif()
