"""The user's corrections, and a text's dates around them.

wording     what a correction says
sheet       the rows of a CSV file
table       the corrections in a CSV file or in plain data
matching    the event or the time that each is about
times       the values that they give to times
spreading   every other date, worked out again
clashes     two that the text does not allow together
"""
