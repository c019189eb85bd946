let test n = if n = 0 then 1 else Odd.test (n - 1)
