"""The screens of a sort: label what is suggested, review a class, check a sample."""
