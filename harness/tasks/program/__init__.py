"""The task of writing a program that reads its input and prints its answer."""
