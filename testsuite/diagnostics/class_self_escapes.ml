let all = ref []
class node = object (self) initializer all := self :: !all end
