type box = Box of 'a
