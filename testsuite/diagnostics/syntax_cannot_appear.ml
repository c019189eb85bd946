let n = 1 then 2
