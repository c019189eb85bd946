class item = object (self : 'a)
  method same (_ : 'a) = true
  method plain = (self :> item)
end
