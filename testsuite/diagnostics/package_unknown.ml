let packed = (module List)
