"""Creating and editing cables: the work behind the API's functions and the operators."""
