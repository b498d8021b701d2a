
last-window-missing:
  title: The last window is missing
  explanation: Your sums are right, but they stop one short of the end of the signal.
  hint: Where does the last window start? Does your loop get there?
