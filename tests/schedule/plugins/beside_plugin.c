/* A library that a plugin links, and that lies in no folder which the loader knows. */
int beside_plugin(void) { return 1; }
