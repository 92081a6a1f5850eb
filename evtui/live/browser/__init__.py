"""Records a page in the user's own Chrome, Chromium or Edge."""
