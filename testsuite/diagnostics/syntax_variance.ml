type @'a t = 'a list
