"""What turns the notebooks into the package, the README and the site. Not shipped."""
