"""For verl. All but `reward` import it."""
