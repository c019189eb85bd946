let clamp n = if n > 9 then 9
