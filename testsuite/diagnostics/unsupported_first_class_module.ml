let m = (module List : S)
