let seconds = Unix.gettimeofday
