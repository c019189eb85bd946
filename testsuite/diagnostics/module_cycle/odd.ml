let test n = if n = 0 then 0 else Even.test (n - 1)
