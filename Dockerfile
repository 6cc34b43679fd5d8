# The example manager's image: docker build -t IMAGE .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# Maintenance windows name time zones, which an empty image lacks.
RUN CGO_ENABLED=0 go build -trimpath -tags timetzdata -o /manager ./examples/manager

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /manager /manager
USER 65532:65532
ENTRYPOINT ["/manager"]
