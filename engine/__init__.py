"""What picsift decides. Nothing here prints, exits or knows of a screen."""
