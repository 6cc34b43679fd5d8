# From the module's root: docker build -f examples/dboperator/Dockerfile -t dboperator:dev .
FROM golang:1.25 AS build
COPY . /src
RUN CGO_ENABLED=0 go -C /src build -o /dboperator ./examples/dboperator

FROM scratch
COPY --from=build /dboperator /dboperator
USER 65532
ENTRYPOINT ["/dboperator"]
