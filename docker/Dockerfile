# JupyterLab with the stonotes kernel and the course. From the repository's top folder:
#
#   docker build -f docker/Dockerfile -t stonotes .
#   docker run --rm -p 127.0.0.1:8888:8888 stonotes

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false -o /stonotes ./cmd/stonotes

# This image runs as an ordinary user, who owns the environment in /opt/conda.
FROM mambaorg/micromamba:2.0.5
RUN micromamba install --yes --name base --override-channels --channel conda-forge python "jupyterlab>=4" \
 && micromamba clean --all --yes
COPY --from=build /stonotes /usr/local/bin/stonotes
RUN stonotes install --prefix /opt/conda && mkdir -p /home/$MAMBA_USER/course/work
WORKDIR /home/$MAMBA_USER/course
COPY --chown=$MAMBA_USER:$MAMBA_USER notebooks/*.ipynb ./

# A published port reaches only a server that listens on the container's own
# address. The token stays on, and the log prints the link that holds it.
EXPOSE 8888
CMD ["jupyter", "lab", "--ip=0.0.0.0", "--no-browser", "--MappingKernelManager.default_kernel_name=stonotes"]
