exception Stop
if true then raise Stop
