# From this folder: conda env create -f environment.yml && conda activate geometry-of-data
name: geometry-of-data
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - babel>=2.12
  - beautifulsoup4>=4.12
  - cloudpickle>=3
  - filelock>=3.13
  - ipykernel>=7
  - ipython>=9
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyter_client>=8
  - jupyterlab>=4.2
  - markdown-it-py>=3
  - matplotlib-base>=3.10
  - mdit-py-plugins>=0.4
  - nbformat>=5.10
  - nbgrader>=0.9.5,<0.10
  - nh3>=0.3
  - numpy>=2
  - packaging>=23
  # feature-engine 1.9 warns on pandas 3.1.
  - pandas>=3,<3.1
  - pillow>=10
  - platformdirs>=4
  - psutil>=6
  - pydantic>=2.7
  - pygments>=2.17
  - python-dateutil>=2.8
  - rich>=13
  - scikit-learn>=1.9
  - scipy>=1.13
  - seaborn>=0.13
  - skops>=0.13
  - starlette>=1
  - statsmodels>=0.14.5
  - threadpoolctl>=3.5
  - tomlkit>=0.12
  - typer>=0.15
  - uvicorn>=0.30
  - pip
  # The course itself. pip adds copydetect, feature-engine, imbalanced-learn, latex2mathml and,
  # on Linux, the sandbox's two bindings.
  - pip:
      - --editable .
