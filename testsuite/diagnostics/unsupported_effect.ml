let run f = try f () with effect (Yield n), k -> continue k n
