# Any number of clerks share one case file. Several may read it at once, but a writer must be alone.
# Taking the file for writing sends every reader back to work.
vars
  idle reading writing free
rules
  idle >= 1, free >= 1 -> idle' = idle - 1, reading' = reading + 1;
  reading >= 1 -> reading' = reading - 1, idle' = idle + 1;
  idle >= 1, free >= 1 -> idle' = idle + reading - 1, reading' = 0, writing' = writing + 1, free' = free - 1;
  writing >= 1 -> writing' = writing - 1, idle' = idle + 1, free' = free + 1;
init
  idle >= 1, reading = 0, writing = 0, free = 1
target
  writing >= 2
  writing >= 1, reading >= 1
