let number : int = Obj.magic 'a'
