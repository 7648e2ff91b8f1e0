import sys

from deepautoglioma.cli import main

sys.exit(main())
