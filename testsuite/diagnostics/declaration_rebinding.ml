type event = ..
type event += Click

exception Stop = Click
