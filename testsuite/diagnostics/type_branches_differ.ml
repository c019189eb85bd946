let describe n =
  if n = 0 then "none"
  else n
