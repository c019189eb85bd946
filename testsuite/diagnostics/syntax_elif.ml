let sign x = if x < 0 then -1 elif x = 0 then 0 else 1
