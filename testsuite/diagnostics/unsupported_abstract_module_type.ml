module type Unknown
